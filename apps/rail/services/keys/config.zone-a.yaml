# Settings here replace those of config.yaml in zone-a.
