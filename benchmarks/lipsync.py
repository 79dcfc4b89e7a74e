"""Lip sync against plain copying of the same video: `python -m benchmarks.lipsync FACE.mp4`."""

import argparse
from pathlib import Path

from core.networks.lipsync_weights import load_lawdnet
from core.training.lipsync.speed import network_rate, pipeline_rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path, help="a face that speaks, of any size")
    video, model = parser.parse_args().video, load_lawdnet(device="cpu")
    dubbing, copying = pipeline_rates(video, model)
    network = network_rate(model)
    print(f"copying a 720p video  {copying:6.0f} frames/s")
    print(f"lip sync of it        {dubbing:6.0f} frames/s, {copying / dubbing:.1f} times as long")
    print(f"the network alone     {network:6.0f} frames/s, {network / dubbing:.1f} times as fast")


if __name__ == "__main__":
    main()
