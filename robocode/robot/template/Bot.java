package template;

/** Made by {@code sidestep export}. Start reading at {@link template.twin.Pilot}. */
public class Bot extends template.twin.Pilot {}
