"""The behavioural engine: it writes the steps of a pass's stages into one kernel."""
