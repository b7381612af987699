"""What an editor offers for selectors once a screen is known. Nothing here reads a device."""
