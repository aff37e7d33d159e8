"""AGS3 and AGS4 files: groups → tests joined to their index properties."""
