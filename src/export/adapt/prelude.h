/* Gives the program below the arguments and exit codes of a problem package. Needs glibc. */
#include <stdio.h>
#include <stdlib.h>

/* These avoid <unistd.h> and <signal.h>, whose names the program may use for its own purposes. */
extern int gridstress_execv(const char *, char *const *) __asm__("execv");
extern void *gridstress_signal(int, void (*)(int)) __asm__("signal");
extern int gridstress_dup(int) __asm__("dup");
extern FILE *gridstress_fdopen(int, const char *) __asm__("fdopen");

/* The real standard error, if the judge calls the checker in testlib's way, as Hydro does. */
static FILE *gridstress_verdict;
static char gridstress_copies[2][4096], gridstress_message[4096];

/* Whether a line of the checker's message holds `words`. If `opens` is set, the line must start with them. */
static int gridstress_said(const char *words, int opens) {
    char line[4096];
    int found = 0;
    FILE *message = fopen(gridstress_message, "r");
    if (!message) return 0;
    while (!found && fgets(line, sizeof line, message)) {
        char *end = __builtin_strchr(line, '\n');
        const char *place;
        if (end) *end = ' ';
        place = __builtin_strstr(line, words);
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
    /* testlib reports a score with these words, whatever its exit code. Any but the full one counts as a rejection. */
    if (code == 7 && gridstress_said("points ", 1)) {
        int is_full = gridstress_said("points 1 ", 1) || gridstress_said("points 100 ", 1) ||
                      gridstress_said("points 1.0 ", 1) || gridstress_said("points 100.0 ", 1);
        code = !is_full;
        rejects = 1;
    } else if (gridstress_said("partially correct (", 1)) {
        code = rejects = 1;
    }
    if (gridstress_verdict) {
        fputs(code == 0 ? "ok accepted\n" : rejects ? "wrong answer rejected\n" : "FAIL broken\n", gridstress_verdict);
        fflush(gridstress_verdict);
        _Exit(code == 0 ? 0 : rejects ? 1 : 3);
    }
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
    /* The last argument is a folder for feedback, or else the answer's file. */
    snprintf(gridstress_message, sizeof gridstress_message, "%s/judgemessage.txt", arguments[3]);
    if (!GRIDSTRESS_IS_INTERACTOR && !fopen(gridstress_message, "w")) {
        gridstress_verdict = gridstress_fdopen(gridstress_dup(2), "w");
        snprintf(gridstress_message, sizeof gridstress_message, "judgemessage.txt");
        if (!gridstress_verdict || !freopen(gridstress_message, "w", stderr)) _Exit(3);
        arguments[2] = gridstress_trim(fopen(arguments[2], "r"), ".", 0);
        arguments[3] = gridstress_trim(fopen(arguments[3], "r"), ".", 1);
        return;
    }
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
