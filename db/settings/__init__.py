"""The TOML files in which users describe a study or an experiment."""
