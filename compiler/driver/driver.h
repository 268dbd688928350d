/* All of inlayc but its stack. */
#ifndef INLAY_DRIVER_H
#define INLAY_DRIVER_H

enum { DRIVER_FAILURE = 2 };

/* Takes the arguments that follow the program's name, and returns the exit status. Passes
 * recurse as deep as the parser's limits allow, which needs the stack that main provides. */
int driver_run(int count, char **arguments);

#endif
