"""The trait classifier. Only its worker process, and training, load torch."""

import os

# torch reads this when it is imported. Threads that spin make it many times slower while any other program is busy.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
