package confine

import (
	"path/filepath"

	"wegate/internal/config"
	"wegate/internal/util/i18n"
)

var (
	sayOutside = i18n.Phrase{
		ZH: "🔒 %s 要访问项目以外的文件，被沙箱拦下了。如果要放行，在配置的 [projects.%s] 下写：\n\n```toml\n%s\n```",
		EN: "🔒 The sandbox kept %s from files outside the project. To allow that, put this under [projects.%s] in the config:\n\n```toml\n%s\n```",
	}
	sayListing = i18n.Phrase{
		ZH: "🔒 %s 要列出 %s 的内容，被沙箱拦下了，因为里面有不对外开放的文件夹。如果要放行，在配置的 [projects.%s] 下写下面这行。" +
			"那些文件夹里的文件名会因此可见，但内容仍然读不到。\n\n```toml\n%s\n```",
		EN: "🔒 The sandbox kept %s from listing %s, which has closed folders in it. To allow that, put this under [projects.%s] in the config. " +
			"The names of the files in those folders can then be seen, but not what is in the files.\n\n```toml\n%s\n```",
	}
	sayCreating = i18n.Phrase{
		ZH: "🔒 %s 要直接在 %s 下新建或删除文件，被沙箱拦下了：这里有受保护的文件，放行就会连它们一起放开。" +
			"请建一个子文件夹，比如 %s，让命令改在那里读写。",
		EN: "🔒 The sandbox kept %s from creating or removing a file directly in %s: allowing that would open the protected files in it too. " +
			"Make a folder there, such as %s, and have the command keep its files in that.",
	}
)

// Remedy returns the line of the config that would lift the block or, where none
// would, the folder. It is the same for blocks that have one remedy.
func (b Block) Remedy(p *config.Project) string {
	if b.Kind == Creating {
		return b.Path
	}
	return p.SandboxLine(b.Path)
}

// Advice tells the owner what stopped a call or a chat, which who names, and what to do.
func (b Block) Advice(p *config.Project, who string) i18n.Text {
	switch b.Kind {
	case Listing:
		return sayListing.With(who, b.Path, p.Name, b.Remedy(p))
	case Creating:
		return sayCreating.With(who, b.Path, filepath.Join(b.Path, "data"))
	}
	return sayOutside.With(who, p.Name, b.Remedy(p))
}
