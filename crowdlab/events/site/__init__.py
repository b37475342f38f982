"""What happens in the zones and at the lines of a scene."""
