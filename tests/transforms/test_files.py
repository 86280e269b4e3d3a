from situs.transforms.io import files


def test_deleting_takes_no_path_for_a_glob(tmp_path):
    for folder in ("run[1]", "run1"):
        files.write_bytes(f"{tmp_path}/{folder}/part", b"rows")
    files.delete([f"{tmp_path}/run[1]/part"])
    assert [file.path for file in files.inside(str(tmp_path))] == [f"{tmp_path}/run1/part"]
