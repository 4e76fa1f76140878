"""Looking inside one fitted candidate."""
