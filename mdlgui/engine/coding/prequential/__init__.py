"""The prequential code: train on the rows sent so far, code the next block with that model, repeat.

No weights are sent, only the recipe, and the receiver repeats the training (Dawid, 1984). It therefore needs
the sender's arithmetic. Training runs on one thread and its outputs are rounded coarsely, which removes the
dependence on BLAS threads and survives most, but not all, differences between machines.

Everything that this package computes is part of the file format.
"""
