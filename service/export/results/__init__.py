"""The answers for every sample in some files, in each format that they can be downloaded in."""
