/* One temporary folder at a time, removed even if the program is interrupted or gives up. */
#ifndef TRACE_SCRATCH_H
#define TRACE_SCRATCH_H

/* Makes the folder and returns its name, which lasts until scratch_close. From now on, a signal
 * to stop is only noted. */
char *scratch_open(void);
/* If such a signal came, removes the folder and dies of it. */
void scratch_heed_signals(void);
/* Removes the folder, and lets signals act again. */
void scratch_close(void);

#endif
