# shellcheck shell=bash
# Building C# with the .NET SDK, which is kept in target/dotnet.

dotnet_prefix=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/target/dotnet
dotnet_root=$dotnet_prefix/lib/dotnet
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1

# Ends the script, with no error, if the SDK cannot be installed.
need_dotnet() {
    if [ -x "$dotnet_root/dotnet" ]; then
        return
    fi
    if ! hash micromamba 2>/dev/null; then
        echo "What needs .NET is left out: its SDK is installed with micromamba, which is missing." >&2
        exit 0
    fi
    micromamba create -y -q -p "$dotnet_prefix" -c conda-forge dotnet-sdk=8
}

# Takes the program's path without `.dll`, and then the compiler's arguments.
build_csharp() {
    local references=("$dotnet_root"/packs/Microsoft.NETCore.App.Ref/*/ref/net8.0/*.dll)
    "$dotnet_root/dotnet" "$dotnet_root"/sdk/*/Roslyn/bincore/csc.dll -nologo "${references[@]/#/-r:}" -out:"$1.dll" "${@:2}"
    echo '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"}}}' >"$1.runtimeconfig.json"
}
