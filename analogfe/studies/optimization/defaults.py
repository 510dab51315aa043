"""What a search varies when it is given no keys."""

from analogfe.design import Design, lookup
from analogfe.errors import ConfigError

# By block kind. A name in braces is the stage of that kind; a line that needs a missing kind is left out.
_SHAPE = (
    "{bandpass}.q=0.7:8",
    "{bandpass}.low=60:600",
    "{preamplifier}.gain=10:40",
    "{smoother}.tau=4m:64m",
    "{modulation}.edges=2:500",
    "{compression}.exponent=0.1:3",
    "{compression}.log",
    "{compression}.alpha=0:0.99",
    "{depth}.exponent=0.1:3",
    "{depth}.log",
    "{depth}.alpha=0:0.99",
)
_CIRCUIT = (
    "{preamplifier}.noise_density=30n:1u",
    "{bandpass}.capacitor=0.3p:16p",
    "{bandpass}.pair.width=6u:96u",
    "{bandpass}.mirror.length=4u:48u",
    "{bandpass}.tail.length=6u:48u",
    "{bandpass}.trim.bits=0:6",
    "{compressor}.bias=0.3n:30n",
    "{compressor}.pair.width=6u:96u",
    "{compressor}.mirror.width+{compressor}.mirror.length+{inhibition}.copy_size.width+{inhibition}.copy_size.length"
    "+{inhibition}.mirror.width+{inhibition}.mirror.length=3u:18u",
    "{compressor}.mirror.width+{compressor}.mirror.length+{mirror}.copy_size.width+{mirror}.copy_size.length"
    "+{mirror}.mirror.width+{mirror}.mirror.length=3u:18u",
    "{rectifier}.servo_bias=0.2n:30n",
    "{smoother}.trim.bits=0:6",
)


def default_keys(design: Design) -> list[str]:
    """The AMS paper's parameters, a filter bank's shape, and a circuit's capacitors, biases, sizes and trim."""
    names = {block.kind: name for name, block in reversed(design.stages.items())}
    over = []
    if name := names.get("bands"):
        *inner, top_hz = lookup(design, f"{name}.edges")  # the paper fixes the last edge
        over += ["<".join(f"{name}.edges.{i}" for i in range(len(inner))) + f"=30:{0.9 * top_hz:g}"] * bool(inner)
    if name := names.get("bandpass"):
        top_hz = max(lookup(design, f"{name}.high"), 0.4 * design.sample_rate)
        over += ["channels=4:32", f"{name}.high={top_hz / 4:g}:{top_hz:g}"]
    for line in _SHAPE + _CIRCUIT * (not design.ideal):
        try:
            over.append(line.format_map(names))
        except KeyError:
            continue
    if not over:
        raise ConfigError(f"{design.name} has no usual keys to search. Name some, as in --over features.dct=8:20")
    return over
