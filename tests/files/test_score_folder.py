import numpy as np
import pytest
from PIL import Image

from seglib.course import samples
from seglib.files import berkeley, pairing

TRUTH = samples.scene(0)[1].astype(np.uint8)


def save(path, array):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(array).save(path)
    return path


@pytest.mark.bsds
@pytest.mark.parametrize(("results", "tests"), [("ucm2", "1"), ("png", "2"), ("segs", "345")])
def test_berkeleys_own_output_is_reproduced(cli, tmp_path, results, tests):
    data = berkeley.locate().parent / "bench/data"
    done = cli("score", data / results, "--truth", data / "groundTruth", "--out", "out", "--thresholds", 5)
    assert done.returncode == 0, done.stderr
    official = list(data.glob(f"test_[{tests}]/eval_*.txt"))
    assert {path.name for path in official} == {path.name for path in tmp_path.glob("out/*.txt")}
    for path in official:
        ours, tolerance = np.loadtxt(tmp_path / "out" / path.name), 0.002 if "bdry" in path.name else 0.0001
        np.testing.assert_allclose(
            ours, np.loadtxt(path), rtol=0, atol=tolerance, err_msg=str(path), strict=True
        )


def test_own_label_images_one_or_several(cli, tmp_path):
    for name in ("results/a", "results/b", "results/=c", "truth/a", "truth/b_1", "truth/b_2", "truth/=c/x"):
        save(tmp_path / f"{name}.png", TRUTH)
    (tmp_path / "results/Thumbs.db").touch()
    cases = pairing.pair_up(tmp_path / "results", tmp_path / "truth", tmp_path / "out")
    assert {case.name: len(case.truths) for case in cases} == {"=c": 1, "a": 1, "b": 2}
    done = cli("score", "results", "--truth", "truth", "--out", "results/out")
    assert done.stdout.split()[:4] == ["images", "3", "ODS", "1.000"], done.stderr
    assert "'=c" in (tmp_path / "results/out/eval_images.csv").read_text()
    assert Image.open(tmp_path / "results/out/precision_recall.png").width > 500


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"results/b": TRUTH}, "b.png has no truth"),
        ({"truth/b": TRUTH}, "b.png has no result"),
        ({"results/b": TRUTH.T, "truth/b": TRUTH}, "b.png has shape (241, 161)"),
    ],
)
def test_faults_are_named_before_scoring(cli, tmp_path, files, message):
    for name, array in ({"results/a": TRUTH, "truth/a": TRUTH} | files).items():
        save(tmp_path / f"{name}.png", array)
    done = cli("score", "results", "--truth", "truth", "--out", "out", "--jobs", 1)
    assert done.returncode == 1 and message in done.stderr and done.stderr.count("\n") == 1
