# fish completion for modrig and the module tools.

set -g __modrig_helper (status dirname)/../../modrig/complete

function __modrig_complete
    set -l current (commandline -ct)
    set -l reply ($__modrig_helper "$current" (commandline -opc))
    set -l option (string match -r -- '^--[^=]*=' "$current")
    set -l path (string replace -r -- '^--[^=]*=' '' "$current")

    switch "$reply[1]"
        case files
            printf '%s\n' "$option"(__fish_complete_path "$path")
        case directories
            printf '%s\n' "$option"(__fish_complete_directories "$path")
        case words
            string join \n -- $reply[2..]
    end
end

# fish loads this file once under each tool's name.
complete -c (status basename | string replace .fish '') -f -a '(__modrig_complete)'
