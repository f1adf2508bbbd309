"""ZenCode itself. The host sends these files into a container, and never imports them."""
