"""What the fast code is made of: kernels, ragged rows, hash tables and the log-linear learner."""
