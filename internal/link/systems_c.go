package link

import (
	"cmp"
	"strings"
	"sync"
)

// buildsWith reports whether a file is for the operating system of another. As in Go, Linux stands for portable code.
func buildsWith(home, other string) bool {
	switch ours, theirs := systemOf(home), systemOf(other); theirs {
	case "", ours:
		return true
	case "unix":
		return ours != "windows"
	default:
		return theirs == "linux" && (ours == "" || ours == "unix")
	}
}

// systemOf returns the operating system that a path names, if any.
func systemOf(file string) (system string) {
	for word := range strings.FieldsFuncSeq(file, func(c rune) bool { return c == '/' || c == '_' || c == '-' || c == '.' }) {
		switch word = strings.ToLower(word); word {
		case "win", "win32", "win64", "windows", "w32", "msvc", "mingw":
			system = "windows"
		case "unix", "posix":
			system = cmp.Or(system, "unix")
		case "darwin", "macos", "osx", "apple":
			system = "darwin"
		case "linux", "bsd", "freebsd", "netbsd", "openbsd", "solaris", "sunos", "aix", "hpux", "os390", "zos", "ibmi", "vms",
			"cygwin", "haiku", "hurd", "qnx", "vxworks", "android":
			system = word
		}
	}
	return system
}

// standardFunctions are those of ISO C and POSIX that projects often define again for some platform or test.
var standardFunctions = wordSet(`abort abs accept access alarm assert atexit atof atoi atol basename bcopy bind bsearch bzero calloc
	chdir chmod clock clock_gettime close closedir connect dirname dlclose dlerror dlopen dlsym dup dup2 exit fclose fcntl fdopen
	feof ferror fflush fgetc fgets fileno fnmatch fopen fork fprintf fputc fputs fread free fseek fstat fsync ftell ftruncate fwrite
	getaddrinfo getc getchar getcwd getenv getline getopt getopt_long getpid gettimeofday getuid glob gmtime gmtime_r htonl htons
	inet_ntop inet_pton ioctl isalnum isalpha isatty isdigit islower isprint isspace isupper isxdigit kill link listen localtime
	localtime_r log longjmp lseek lstat malloc memchr memcmp memcpy memmem memmove memset mkdir mkstemp mktime mmap munmap nanosleep
	ntohl ntohs offsetof open opendir perror pipe poll pow pread printf pthread_create pthread_join pthread_mutex_destroy
	pthread_mutex_init pthread_mutex_lock pthread_mutex_unlock putc putchar puts pwrite qsort raise rand random read readdir readlink
	realloc realpath recv regcomp regexec regfree remove rename rmdir select send setenv setjmp shutdown sigaction signal sleep
	snprintf socket sprintf sqrt srand sscanf stat strcasecmp strcat strchr strcmp strcpy strcspn strdup strerror strftime strlcat
	strlcpy strlen strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strrchr strsep strspn strstr strtod strtok strtol
	strtoll strtoul strtoull symlink system time tolower toupper unlink usleep va_arg va_copy va_end va_start vfprintf vprintf
	vsnprintf vsprintf wait waitpid write
	S_ISBLK S_ISCHR S_ISDIR S_ISFIFO S_ISLNK S_ISREG S_ISSOCK alloca strtok_r unsetenv`)

func wordSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

var standardHeaders = wordSet(`assert.h ctype.h dirent.h dlfcn.h endian.h errno.h fcntl.h float.h getopt.h glob.h grp.h inttypes.h io.h
	limits.h locale.h malloc.h math.h memory.h netdb.h poll.h process.h pthread.h pwd.h regex.h sched.h semaphore.h setjmp.h signal.h
	stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h syslog.h termios.h time.h unistd.h wchar.h windows.h`)
