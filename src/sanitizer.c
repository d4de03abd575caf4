/* Linked into gmpp and its shim. Both are brief, and leave what they allocate once to exit. */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "detect_leaks=0:verify_asan_link_order=0";
}
