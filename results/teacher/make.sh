# Follows `surfer`'s labels from Python. `./x results` lends `in_python`.
cargo build --release --bin sidestep
in_python test "" python results/teacher/measure.py
