"""One ridge fit and one prediction in a fresh process, as Fresh.java does. Usage: fresh.py "OPERATION n d r dtype"."""
import sys
import time

import numpy as np
from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.linear_model import Ridge

operation, *shape, _ = sys.argv[1].split()
n, d, r = map(int, shape)
x = np.random.default_rng(0).standard_normal((n, d))
if r == 0:
    time.sleep(0.1)  # only the rows, for long enough that their memory is seen
    sys.exit()
features = (Nystroem if operation.startswith("NYSTROM") else RBFSampler)(gamma=0.5 / d, n_components=r)
model = Ridge(alpha=1e-3, copy_X=False).fit(features.fit_transform(x), np.sin(x[:, 0]))
print(model.predict(features.transform(x[:1]))[0])
