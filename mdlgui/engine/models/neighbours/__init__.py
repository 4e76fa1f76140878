"""Finding nearest neighbours and counting their votes, for the knn family."""
