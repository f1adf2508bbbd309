"""Packages for pip to find."""

import zipfile


def write_wheel(folder, name, version, *requires):
    """With one module, and a command that prints its name and version."""
    info, needs = f"{name}-{version}.dist-info", "".join(f"Requires-Dist: {r}\n" for r in requires)
    files = {
        f"{name}.py": f"def main(): print('{name} {version}')",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
        f"{info}/RECORD": f"{name}.py,,\n",
    }
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as packed:
        for path, text in files.items():
            packed.writestr(path, text)
