"""The encoders and decoders behind the bit counts. docs/codes.md describes the messages.

Whatever a decoder computes here is part of the `.mdlcode` format: a change needs a new format version.
"""
