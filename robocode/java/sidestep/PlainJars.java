package sidestep;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The engine finds a robot in a jar only by the .properties file that its own packager adds. */
final class PlainJars {
    private PlainJars() {}

    /** Unpacks each jar in {@code robots} that has no such file, so that its classes are found. */
    static void unpack(Path robots) throws IOException {
        for (Path jar : files(robots, ".jar")) {
            try (FileSystem contents = FileSystems.newFileSystem(jar, (ClassLoader) null)) {
                Path root = contents.getPath("/");
                if (files(root, ".properties").stream().allMatch(file -> file.startsWith("/META-INF"))) {
                    for (Path file : files(root, "")) {
                        Path copy = robots.resolve(root.relativize(file).toString()).normalize();
                        if (copy.startsWith(robots)) {
                            Files.createDirectories(copy.getParent());
                            Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
                        }
                    }
                }
            } catch (IOException damaged) {
                Link.refuse("cannot read " + jar.getFileName() + ": " + damaged.getMessage());
            }
        }
    }

    /** The files anywhere in {@code folder} whose names have this ending. */
    private static List<Path> files(Path folder, String ending) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(path -> path.toString().endsWith(ending) && Files.isRegularFile(path))
                    .collect(Collectors.toList());
        }
    }
}
