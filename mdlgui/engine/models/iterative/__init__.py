"""What the families that learn in steps share: penalties, histories, training in groups."""
