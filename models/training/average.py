"""The mean of two stages of one adapter: python models/training/average.py FIRST SECOND OUT"""

import sys

from safetensors.numpy import load_file, save_file

first, second = map(load_file, sys.argv[1:3])
means = {name: (first[name].astype("float32") + second[name].astype("float32")) / 2 for name in first}
save_file({name: mean.astype("float16") for name, mean in means.items()}, sys.argv[3])
