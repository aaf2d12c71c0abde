"""The deep setting: several plans are polished, played out against the quick setting, and recombined."""
