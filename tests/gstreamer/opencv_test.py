"""OpenCV finds the plugin by itself."""

import cv2
import numpy
from support import Workspace, make_clip, sh, split


class OpenCv(Workspace):
    def setUp(self) -> None:
        super().setUp()
        frames = make_clip("clip")
        self.frames = [numpy.frombuffer(frame, numpy.uint8).reshape(-1, 4)[:, :3].tobytes() for frame in frames]
        self.capture = cv2.VideoCapture("clip.rdv")
        self.addCleanup(self.capture.release)

    def test_it_counts_and_reads_every_frame(self) -> None:
        self.assertEqual(self.capture.get(cv2.CAP_PROP_FRAME_COUNT), 60)
        self.assertEqual(self.capture.get(cv2.CAP_PROP_FPS), 10)
        for number, frame in enumerate(self.frames):
            self.assertEqual(self.capture.get(cv2.CAP_PROP_POS_FRAMES), number)
            self.assert_same([self.capture.read()[1].tobytes()], [frame])
        self.assertFalse(self.capture.read()[0])

    def test_it_follows_a_change_of_size(self) -> None:
        sh("ff -f lavfi -i testsrc=s=64x48:r=10:d=0.3 -c:v png a.mov; rdvenc a.mov")
        sh("rdvenc --join clip.rdv a.rdv -o all.rdv")
        expected = self.frames + split(sh("rgb a.mov bgr24"), 3)
        self.capture.open("all.rdv")
        self.assert_same([self.capture.read()[1].tobytes() for _ in expected], expected)

    # OpenCV 4.6 shuts a playing pipeline down before it seeks, with any format, so each seek gets a new capture.
    def test_it_seeks_by_frame_and_by_time(self) -> None:
        for number in (37, 5, 59, 0, 21, 20):
            self.capture.open("clip.rdv")
            self.assertTrue(self.capture.set(cv2.CAP_PROP_POS_FRAMES, number))
            self.assertEqual(self.capture.get(cv2.CAP_PROP_POS_FRAMES), number)
            self.assert_same([self.capture.read()[1].tobytes()], [self.frames[number]])
            self.assertEqual(self.capture.get(cv2.CAP_PROP_POS_FRAMES), number + 1)
        self.capture.open("clip.rdv")
        self.capture.set(cv2.CAP_PROP_POS_MSEC, 4250)
        self.assert_same([self.capture.read()[1].tobytes()], [self.frames[42]])
