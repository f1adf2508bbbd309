"""Find a container engine, prepare the image, and run a contained process."""
