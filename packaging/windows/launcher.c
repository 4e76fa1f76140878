/* mdlgui.exe and, with WINDOWED, "MDL Lab.exe": `python -m mdlgui` under our own name and icon. */

#include <stdlib.h>
#include <string.h>
#include <windows.h>

__declspec(dllimport) int Py_Main(int count, wchar_t **words);

int wmain(int count, wchar_t **typed)
{
    wchar_t *start[] = {typed[0], L"-I", L"-B", L"-m", L"mdlgui"};
    int fixed = ARRAYSIZE(start);
    wchar_t **words = calloc(fixed + count, sizeof *words);
    if (!words)
        return 1;
    memcpy(words, start, sizeof start);
    memcpy(words + fixed, typed + 1, (count - 1) * sizeof *words);
    int status = Py_Main(fixed + count - 1, words);
#ifdef WINDOWED
    /* Python's status for an error that nothing caught. There is no console to show it on. */
    if (status == 1)
        MessageBoxW(NULL,
                    L"MDL Lab could not run. Install it again, or unpack the whole zip file.\n\n"
                    L"To see the cause, run mdlgui.exe in a Command Prompt.",
                    L"MDL Lab", MB_ICONWARNING);
#endif
    return status;
}
