"""The mathematics: numpy and scipy only, with no knowledge of files or Qt."""
