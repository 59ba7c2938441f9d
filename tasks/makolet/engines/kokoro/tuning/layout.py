"""These are the original graph's names for the parts that are rewritten."""

from collections.abc import Iterator
from typing import NamedTuple

DECODER = "/decoder/decoder"
DECODER_BLOCKS = ("encode", "decode.0", "decode.1", "decode.2", "decode.3")
WIDE_CONVOLUTIONS = (
    *(
        f"{DECODER}/{block}/{part}/Conv"
        for block in DECODER_BLOCKS
        for part in ("conv1", "conv2", "conv1x1")
    ),
    *(f"/encoder/text_encoder/cnn.{block}/cnn.{block}.0/Conv" for block in range(3)),
    *(f"/encoder/N.{block}/conv{half}/Conv" for block in range(3) for half in (1, 2)),
)
"""Those of the decoder, the text and the loudness."""
PITCH_CONVOLUTIONS = tuple(
    f"/encoder/F0.{block}/conv{half}/Conv" for block in range(3) for half in (1, 2)
)
READER = "/encoder/bert/encoder/albert_layer_groups"
"""The transformer that reads the symbols, for their durations and pitch."""
GENERATOR = "/decoder/decoder/generator"
WAVEFORM = "waveform"
DURATIONS = "/encoder/Clip_output_0"
ALIGNMENT = "/encoder/Cast_4_output_0"
"""A matrix with a 1 for each frame, in the row of the symbol that the frame belongs to."""
STYLE = "/decoder/Slice_output_0"
ENERGY = "/encoder/Reshape_1_output_0"
"""The predicted loudness, one value for each step of 12.5 ms."""
STEP_SAMPLES = 300


class Stage(NamedTuple):
    """A stage raises the generator's rate, and adds a processed source of harmonics."""

    number: int
    rate: int
    """How many positions it has for each step."""
    source_block: str
    blocks: tuple[str, ...]


STAGES = (
    Stage(0, 10, "noise_res.0", ("resblocks.0", "resblocks.1", "resblocks.2")),
    Stage(1, 60, "noise_res.1", ("resblocks.3", "resblocks.4", "resblocks.5")),
)


class Layer(NamedTuple):
    """A layer is normalisation steered by the style, the snake activation, then a convolution."""

    style: str
    alpha: str
    convolution: str


def layer_pairs(block: str) -> Iterator[tuple[Layer, Layer, str]]:
    """Yield each pair of a block's layers, and the tensor that adds their result to their input."""
    for index in range(3):
        first, second = (
            Layer(
                f"{GENERATOR}/{block}/adain{side}.{index}/fc/Gemm",
                f"decoder.decoder.generator.{block}.alpha{side}.{index}",
                f"{GENERATOR}/{block}/convs{side}.{index}/Conv",
            )
            for side in (1, 2)
        )
        yield first, second, f"{GENERATOR}/{block}/Add_{3 * index + 2}_output_0"
