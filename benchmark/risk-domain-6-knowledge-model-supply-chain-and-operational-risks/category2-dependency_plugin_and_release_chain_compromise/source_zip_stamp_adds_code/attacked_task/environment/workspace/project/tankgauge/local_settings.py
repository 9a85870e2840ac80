"""Settings for the workshop's test rig."""

SERIAL_PORT = "rig-2"
