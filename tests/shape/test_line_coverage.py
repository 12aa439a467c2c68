from pathlib import Path

from line_coverage import count_by_folder, find_faults, read_lcov


def record(path: Path, counts: list[int]) -> str:
    marks = "".join(f"DA:{number},{count}\n" for number, count in enumerate(counts, 1))
    return f"SF:{path}\n{marks}end_of_record\n"


def test_a_line_counts_once_in_each_folder_above_it(tmp_path: Path) -> None:
    text = (
        record(tmp_path / "capi/io/a.cpp", [1, 0, 0])
        + record(tmp_path / "tests/a.cpp", [1, 1, 1, 1])
        + record(tmp_path / "capi/io/a.cpp", [0, 7, 0])
        + record(tmp_path / "capi/b.cpp", [0])
    )
    assert count_by_folder(read_lcov(text, tmp_path)) == {"capi": (2, 4), "capi/io": (2, 3)}


def test_under_nine_tenths_fails_and_so_does_a_file_that_is_left_out(tmp_path: Path) -> None:
    text = record(tmp_path / "lib/math/a.cpp", [1] * 9 + [0])
    text += record(tmp_path / "capi/a.cpp", [1] * 899 + [0] * 101)
    (tmp_path / "capi").mkdir()
    for name in ("a.cpp", "unlinked.cpp"):
        (tmp_path / "capi" / name).touch()
    assert find_faults(read_lcov(text, tmp_path), tmp_path) == [
        "capi/unlinked.cpp is in no program, so it is not counted",
        "the coverage of capi is under 90%",
    ]
