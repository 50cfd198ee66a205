# A second, small course: a package, PyTorch and a challenge. Its solutions are public.
seed: 20270214

libraries: [numpy]
