"""From a source folder to what students get: recording checks, validating, writing handouts."""
