#!/usr/bin/env python3
"""Feeds the frames of recordings to PyTorch in shuffled batches. The recordings must have one size."""

import argparse

import rdv
import torch


class Screens(torch.utils.data.Dataset[torch.Tensor]):
    def __init__(self, paths: list[str], device: str) -> None:
        self.device = device
        self.frames = [(path, number) for path in paths for number in range(len(rdv.VideoDecoder(path)))]

    def __len__(self) -> int:
        return len(self.frames)

    # DataLoader asks this method for a whole batch, so that all its frames are decoded side by side.
    def __getitems__(self, indices: list[int]) -> torch.Tensor:
        batch = rdv.load_frames([self.frames[i] for i in indices], device=self.device, dimension_order="NCHW")
        return torch.utils.dlpack.from_dlpack(batch.data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", nargs="+")
    parser.add_argument("--device", default="cpu", help="cpu or cuda")
    parser.add_argument("--workers", type=int, default=0, help="processes that decode; leave it at 0 with cuda")
    arguments = parser.parse_args()

    screens = Screens(arguments.recordings, arguments.device)
    loader = torch.utils.data.DataLoader(
        screens, batch_size=32, shuffle=True, num_workers=arguments.workers, collate_fn=torch.as_tensor
    )
    for batch in loader:
        print(list(batch.shape), "on", batch.device)


if __name__ == "__main__":
    main()
