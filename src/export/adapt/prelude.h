/* Gives the program below the arguments and exit codes of a problem package. Needs glibc. */
#include <stdio.h>
#include <stdlib.h>

/* These avoid <unistd.h> and <signal.h>, whose names the program may use for its own purposes. */
extern int gridstress_execv(const char *, char *const *) __asm__("execv");
extern void *gridstress_signal(int, void (*)(int)) __asm__("signal");

static char gridstress_copies[2][4096], gridstress_message[4096];

/* Whether a line of the checker's message holds `words`. If `opens` is set, the line must start with them. */
static int gridstress_said(const char *words, int opens) {
    char line[4096];
    int found = 0;
    FILE *message = fopen(gridstress_message, "r");
    if (!message) return 0;
    while (!found && fgets(line, sizeof line, message)) {
        const char *place = __builtin_strstr(line, words);
        found = opens ? place == line : place != NULL;
    }
    fclose(message);
    return found;
}

static void gridstress_leave(int code, void *unused) {
    int rejects = !GRIDSTRESS_IS_CHECKER || code == 1 || code == 2 || code == 4 || code == 8;
    (void)unused;
    fflush(NULL);
    remove(gridstress_copies[0]);
    remove(gridstress_copies[1]);
    /* testlib reports a partial score with these words, whatever its exit code. That counts as a rejection. */
    if (gridstress_said("partially correct (", 1) || (code == 7 && gridstress_said("points ", 1))) _Exit(43);
    if (GRIDSTRESS_IS_INTERACTOR && code == 0) {
        /* Judges expect an interactor that accepts to keep running until the submission has ended. */
        fclose(stdout);
        while (getchar() != EOF) continue;
    }
    _Exit(code == 0 ? 42 : rejects ? 43 : 1);
}

/* A failed assertion counts as a rejection, and any other abort as a failure of the program itself. */
static void gridstress_aborted(int unused) {
    (void)unused;
    fflush(NULL);
    gridstress_leave(gridstress_said("Assertion `", 0) ? 1 : 3, NULL);
}

/* Copies a text without the blanks at the ends of its lines, and without its last line breaks. */
static char *gridstress_trim(FILE *from, const char *folder, int place) {
    size_t waiting = 0, room = 0, breaks = 0;
    char *blanks = NULL;
    FILE *to;
    int next;
    snprintf(gridstress_copies[place], sizeof gridstress_copies[place], "%s/trimmed%d.txt", folder, place);
    if (!from || !(to = fopen(gridstress_copies[place], "w"))) _Exit(1);
    while ((next = getc(from)) != EOF) {
        if (next == '\n') {
            breaks++;
            waiting = 0;
        } else if (next == ' ' || next == '\t' || next == '\r' || next == '\f') {
            if (waiting == room && !(blanks = (char *)realloc(blanks, room = 2 * room + 64))) _Exit(1);
            blanks[waiting++] = (char)next;
        } else {
            for (; breaks > 0; breaks--) putc('\n', to);
            if (waiting > 0) fwrite(blanks, 1, waiting, to);
            waiting = 0;
            putc(next, to);
        }
    }
    free(blanks);
    if (fclose(to) != 0) _Exit(1);
    return gridstress_copies[place];
}

__attribute__((constructor(101))) static void gridstress_enter(int count, char **arguments) {
    on_exit(gridstress_leave, NULL);
    gridstress_signal(6 /* SIGABRT */, gridstress_aborted);
    if (!GRIDSTRESS_IS_CHECKER || count < 4) return;
    if (count > 4) {
        /* testlib would read a judge's flags as its own, so the program restarts without them to change argc. */
        arguments[4] = NULL;
        gridstress_execv("/proc/self/exe", arguments);
        _Exit(1);
    }
    snprintf(gridstress_message, sizeof gridstress_message, "%s/judgemessage.txt", arguments[3]);
    if (!freopen(gridstress_message, "w", stderr)) _Exit(1);
    if (GRIDSTRESS_IS_INTERACTOR) {
        gridstress_signal(13 /* SIGPIPE */, (void (*)(int))1 /* SIG_IGN */);
        arguments[3] = arguments[2];
        arguments[2] = (char *)"/dev/null";
        return;
    }
    char *output = gridstress_trim(stdin, arguments[3], 0);
    arguments[3] = gridstress_trim(fopen(arguments[2], "r"), arguments[3], 1);
    arguments[2] = output;
}
