package sidestep;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The JVM's class loader, for the sake of Robocode 1.9.4.1 to 1.9.5.1.
 *
 * <p>With the sandbox off, those ask it for each class of a robot, and look in the robot's own jar only
 * if the answer is null. The usual loader throws instead, so no robot is found. Putting the robots on
 * the class path would not do: two jars that hold a class of one name would both play the first.
 */
public final class SystemLoader extends URLClassLoader {
    /** Finds the files of all robots, and loads none. */
    private static URLClassLoader robots = new URLClassLoader(new URL[0], null);

    /** Takes over the class path of {@code usual}. The JVM calls this. */
    public SystemLoader(ClassLoader usual) throws IOException {
        super(classPath(), usual.getParent());
    }

    /** Leaves the classes in these folders and jars to the robots' own loaders. */
    public static void leaveToRobots(List<Path> places) throws IOException {
        robots = new URLClassLoader(urls(places), null);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        // Or there would be a second class of this name, with robots of its own.
        return name.equals(SystemLoader.class.getName()) ? SystemLoader.class : super.findClass(name);
    }

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
        try {
            return super.loadClass(name);
        } catch (ClassNotFoundException missing) {
            if (robots.findResource(name.replace('.', '/') + ".class") == null) {
                throw missing;
            }
            return null;
        }
    }

    private static URL[] classPath() throws IOException {
        List<Path> places = new ArrayList<>();
        for (String place : System.getProperty("java.class.path").split(File.pathSeparator)) {
            places.add(Path.of(place));
        }
        return urls(places);
    }

    private static URL[] urls(List<Path> places) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path place : places) {
            // As the usual loader does. Debian's jars are links, and the engine looks beside the real one.
            urls.add(place.toRealPath().toUri().toURL());
        }
        return urls.toArray(new URL[0]);
    }
}
