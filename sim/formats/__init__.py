"""Every file that hexsim reads or writes."""
