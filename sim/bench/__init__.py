"""Timing hexsim's public calls beside other libraries, on the same maps in one run."""
