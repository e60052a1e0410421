"""A build job: compile the app, play its requests, and note which modules each stage imports.

It imports nothing that the worker would not, or the notes would be wrong.
"""

import marshal

import _loader  # type: ignore[import-not-found]


def run(job: bytes) -> bytes:
    library, files, entry, stages = marshal.loads(job)
    try:
        modules = _compile(files)
    except SyntaxError as error:
        failure = (error.msg, (error.filename or "").removeprefix("/app/"), error.lineno)
        return marshal.dumps({"syntax error": failure}, 2)

    _loader.connect(lambda carrier: b"", lambda output: b"")
    _loader.modules.update(library)
    _loader.install(marshal.dumps({"modules": modules, "files": files, "carriers": {}}))
    if traceback := _loader.start(entry.encode()):
        return marshal.dumps({"crash": traceback.decode()}, 2)

    imports = []
    for requests in stages:
        for request in requests:
            reply = _loader.answer(request.encode()).decode()
            if reply.startswith("-"):
                return marshal.dumps({"crash": reply[1:]}, 2)
        imports.append([name for name in _loader.imported if name in library])
        _loader.imported.clear()
    return marshal.dumps({"modules": modules, "imports": imports}, 2)


def _compile(files: dict[str, bytes]) -> dict[str, tuple[str, bytes]]:
    modules = {}
    for path, source in files.items():
        if path.endswith(".py"):
            name = path.removeprefix("/app/").removesuffix(".py").removesuffix("/__init__")
            code = compile(source, path, "exec", dont_inherit=True)
            modules[name.replace("/", ".")] = (path, marshal.dumps(code))
    return modules
