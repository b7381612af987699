"""An Android device, through the user's `adb`. Every command names the one chosen device."""
