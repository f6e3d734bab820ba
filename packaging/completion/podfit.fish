# Completion of podfit for fish. The program itself says what may come next.

function __podfit_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~/' "$HOME/" -- $words[1])
    set -e words[1]
    set -l plain (string unescape -- "$typed")
    set -l answer ($program __complete $words "$plain" 2>/dev/null)
    set -l directive $answer[-1]
    set -e answer[-1]
    switch "$directive"
        case :0
            # A command that fish does not know gets its own completion of files.
            complete -C "__podfit_files $typed"
        case :16
            complete -C "__podfit_files $typed" | string match -e -r '/$'
        case '*'
            set -l flag (string match -r -- '^-[^=]*=' "$plain")
            string join \n -- "$flag"$answer
    end
end

complete -c podfit -f -a '(__podfit_complete)'
