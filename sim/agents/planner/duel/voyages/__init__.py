"""The kernels that plan the ferries' voyages."""
