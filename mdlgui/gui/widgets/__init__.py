"""Small widgets that the panels and views share."""
