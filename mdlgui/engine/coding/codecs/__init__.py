"""How each kind of fitted model is sent in a two-part message."""
